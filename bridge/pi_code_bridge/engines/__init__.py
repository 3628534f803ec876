"""Questions about code, answered from the back ends as records."""
