"""Builds what an instructor hands out: the student's folder, the solution, the autograder zip."""
