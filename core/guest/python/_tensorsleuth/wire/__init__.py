"""What passes between the inspector and a run. The other side is core/launch/wire.cpp."""
