"""Pairing speech with the action that it meant, which makes it a lesson.

`table`, `prompts` and `console` each choose the pairs in one setting, and `grounds` makes the lessons.
"""
