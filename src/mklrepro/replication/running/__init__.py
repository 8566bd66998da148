"""What the questions' experiments share. An edit here reruns them all."""
