"""Release, grade and audit the homework of a course on linear models."""
