"""From files to what their reader sees: prose, formulas and structure, with positions."""
