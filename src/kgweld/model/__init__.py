"""From measurements to log-odds, and how that is learnt."""
