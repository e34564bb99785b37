"""What the commands show and write: tables, exports, feedback, the report and previews."""
