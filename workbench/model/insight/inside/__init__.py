"""How does a block work?"""
