from pathlib import Path

import openpyxl
import pytest
from conftest import DATA, EXAMPLES, levels

IMPORT = "import dark-future --method convert"
CLEAN = (EXAMPLES / "roster.csv").read_text(encoding="utf-8")


def workbook(*sheets):
    book = openpyxl.Workbook()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet() if number else book.active
        for row in rows:
            sheet.append(row)
    book.save("roster.xlsx")
    return "roster.xlsx"


def test_the_sample_roster(run):
    drivers = run.json(IMPORT, EXAMPLES / "roster.csv")
    assert [(d["name"], levels(d)["gunner"]) for d in drivers] == [
        ("Redline", 1),
        ("Zoë Müller", 2),
        ("Old Smoke", 4),
    ]
    assert levels(drivers[1])["drive:bike"] == 6
    assert run.json(IMPORT, DATA / "roster-from-spreadsheet.csv") == drivers


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", "\t"),
        "sep=|\n" + CLEAN.replace(",", "|"),
        CLEAN.replace(",", " , ").replace("\n", ",,\r"),
        "Drive\n\n" + CLEAN + "name,vehicle,drive\n",
        CLEAN.replace("10", "10.00").replace("Redline", '"Redline"'),
    ],
)
def test_a_roster_as_people_save_it(text, run):
    Path("r.csv").write_bytes(text.encode())
    assert run.json(IMPORT, "r.csv") == run.json(IMPORT, EXAMPLES / "roster.csv")


def test_a_workbook(run):
    rows = [
        ["The Dust Devils"],
        [],
        [None, "Name", "Vehicle", "Drive"],
        [None, "Redline", "Car", 4],
    ]
    rows += [[None, "Zoë Müller", "bike", 6.0], [None, "Old Smoke", "truck", "10"]]
    file = workbook([["Read me first"]], rows)
    assert run.json(IMPORT, file) == run.json(IMPORT, EXAMPLES / "roster.csv")


def test_an_ambiguous_or_damaged_workbook(run):
    roster = [["name", "drive", "gunner"], ["A", 4, "=1+1"]]
    assert "Row 2, column C (gunner): Gunner takes a whole number" in run.error(
        IMPORT, workbook(roster)
    )
    assert "a roster on each of" in run.error(IMPORT, workbook(roster, roster))
    Path("roster.xlsx").write_text("name,drive")
    assert "not a workbook" in run.error(IMPORT, "roster.xlsx")


def test_every_fault_is_reported_with_its_place_and_nothing_is_written(run):
    Path("r.csv").write_text('nmae,drive,guner,role\nA,4,1\n\nB,four,,outlow\nC,"1,000",,,9\n')
    lines = run.error(f"{IMPORT} r.csv -o gang/").splitlines()[1:]
    places = ["Row 1, column A", "Row 1, column C", "Row 4, column B", "Row 4, column D"]
    places += ["Row 5, column B", "Row 5, column E"]
    assert [line.strip()[:15] for line in lines] == places
    assert ["'name'" in lines[0], "'gunner'" in lines[1], "'outlaw'" in lines[3]] == [True] * 3
    assert not Path("gang").exists()


def test_illegal_rows_exit_with_1(run):
    Path("r.csv").write_text("name,experience,drive\nA,1,2\nB,1,3\n")
    message = run.error("import dark-future r.csv", status=1)
    assert "Row 3, column C (drive): Drive (Car) 3 is above the limit" in message


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.encode("cp1252"), "not UTF-8 text (line 3)"),
        (b"Redline,car,4", "no header row"),
        (b"name,drive\n", "no rows"),
        (b"name,drive,Drive\nA,1,2", "twice"),
        (b'name,drive\n"A,4\nB,5\n', "quotation mark open"),
        (b'drive,notes\n4,"A\n5,B\n', "quotation mark open"),
        (b"Character,Skill\nGunner,4\n", "no header row"),
        (b"name,drive,gunenr\nA,12,1\n", "Row 2, column B (drive): Drive (Car) 12"),
        (b"name,drive\n" + b"A,4\n" * 50_001, "limit of 50,000 rows"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_roster_that_cannot_be_used(content, message, run):
    Path("r.csv").write_bytes(content)
    assert message in run.error(IMPORT, "r.csv")
