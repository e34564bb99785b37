"""Finds the line of a slip, by trying single small edits of a student's own code.

The student's check searches on the published examples, and the grader in a confined process.
Neither awards a mark by it, nor tells the edit.
"""
