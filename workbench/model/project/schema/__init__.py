"""What a project stores, name by name. Each module writes and reads one part of it.

The names in quotes are the format, and are independent of the classes' fields. A reader ignores
names that it does not know, and gives a default for any that older files may lack.
"""
