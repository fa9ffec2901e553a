"""From a sentence to a call: the router and the tagger propose, and the model chooses."""
