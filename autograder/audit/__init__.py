"""Proves an assignment's checks fair, by marking right and wrong work with them."""
