"""From a question to a reply: its words, candidates, ranking, confidence and excerpts."""
