"""Plans that are checked before they are offered, and the one writer."""
