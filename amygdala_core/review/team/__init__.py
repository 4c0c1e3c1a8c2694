"""The other members' holds, incidents and conversations, on a reviewer's machine."""
