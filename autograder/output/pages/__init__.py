"""Safe, offline HTML: what the marking page, the feedback and the report share."""
