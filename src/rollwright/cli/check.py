"""`check`."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from rollwright.campaign.checking import check
from rollwright.campaign.encoding import read_characters
from rollwright.campaign.folders import CHARACTER_ENDINGS, expand, files_in
from rollwright.character import Character, RulesFile
from rollwright.cli import options, report
from rollwright.cli.output import write
from rollwright.errors import InvalidError
from rollwright.games.loading import check_rules_file, other_rules
from rollwright.rules.files import read_rules
from rollwright.words import inert

SOUND, ILLEGAL, UNREADABLE = 0, 1, 2


@click.command("check")
@click.argument("paths", nargs=-1, required=True, type=options.PATH, metavar="PATH...")
@options.rules_options
def check_command(
    paths: tuple[Path, ...], house: tuple[Path, ...], rulings: tuple[str, ...]
) -> None:
    """Are these characters, or rules files, sound?

    \b
    rollwright check party/
    rollwright check party/ --rules thursday.toml
    rollwright check thursday.toml
    """
    files, chosen = [read_rules(path) for path in house], options.ruling_choices(rulings)
    worst = SOUND
    for path in expand(paths, (*CHARACTER_ENDINGS, ".toml")):
        try:
            for status, line in _verdicts(path, files, chosen):
                worst = max(worst, status)
                write(inert(f"{path}: {line}") + "\n")
        except InvalidError as error:
            worst = UNREADABLE
            named = path.name in error.summary
            report(error if named else InvalidError(f"{path}: {error.summary}", error.details))
    raise click.exceptions.Exit(worst)


def _verdicts(
    path: Path, house: Sequence[RulesFile], rulings: dict[str, str]
) -> Iterator[tuple[int, str]]:
    if path.suffix.lower() == ".toml":
        game = check_rules_file(path, files_in(path.parent, (".toml",)) if path.exists() else ())
        yield SOUND, f"sound {'house rules for' if game.in_force.house else 'rules of'} {game.name}"
    else:
        yield from (_verdict(character, house, rulings) for character in read_characters(path))


def _verdict(
    character: Character, house: Sequence[RulesFile], rulings: dict[str, str]
) -> tuple[int, str]:
    other = (
        other_rules(character.game, character.rules, house, rulings) if house or rulings else None
    )
    problems, remarks = check(character, other)
    aside = f" ({'; '.join(remarks)})" if remarks else ""
    if problems:
        return ILLEGAL, f"{character.name} is not legal{aside}. {' '.join(problems)}"
    return SOUND, f"{character.name} is legal{aside}"
