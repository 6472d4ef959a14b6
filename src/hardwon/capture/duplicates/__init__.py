"""Whether two lessons are about the same problem. One model decides, for capture and for refresh."""
