"""Is this better than last time?"""
