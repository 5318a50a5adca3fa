"""Making a character: pricing, random spending, tables, conversions and conditions."""
