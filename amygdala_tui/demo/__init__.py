"""`amygdala demo`: a scripted agent, the real guard, and a world that is thrown away afterwards."""
