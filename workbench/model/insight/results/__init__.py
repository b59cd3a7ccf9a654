"""How good is it, and where is it wrong?"""
