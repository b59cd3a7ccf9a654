"""Whom do I act on?"""
