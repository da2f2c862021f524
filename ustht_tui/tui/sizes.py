"""The sizes of terminal at which the layout changes."""

NARROW_BELOW = 100  # columns: the detail lies under the list, closed panes share a line, and long rows wrap
SLIM_BELOW = 80  # columns: a tree shows only while the keys move in it, and messages get a second line
SHORT_BELOW = 30  # rows: only the focused pane is open
