"""The gate over transcripts and ledgers. Nothing here writes."""
