"""Internal. What the panels and the report show of a run, worked out below Qt.

Each function takes a run and returns a frozen record of just what is drawn, in the user's terms:
table rows, class names and original columns. A folder answers one kind of question.
"""
