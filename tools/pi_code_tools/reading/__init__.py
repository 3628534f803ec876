"""The outlining `read`, and the tree tools."""
