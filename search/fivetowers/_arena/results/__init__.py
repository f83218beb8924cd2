"""What games add up to: their records and files, statistics, ratings, tables and plots."""
