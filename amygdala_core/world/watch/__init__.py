"""What changed in a project since the last look, without walking it again."""

from amygdala_core.world.watch.watchers import Watcher, Watchers, watched

__all__ = ["Watcher", "Watchers", "watched"]
