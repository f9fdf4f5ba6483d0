"""Tables of measurements, from files as people save them to a task.

`sheet` finds a file's headings and rows, `numbers` reads its columns, `guess` proposes which is
which, and `reading` makes the table from what the user has chosen.
"""
