"""Internal. Files written whole or not at all, and tables that spreadsheets open as meant."""
