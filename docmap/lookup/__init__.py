"""From a question to a reply: words, clues, candidates, ranking, confidence, excerpts."""
