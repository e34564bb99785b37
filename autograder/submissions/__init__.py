"""From what an LMS or a student sends to the cells that are graded."""
