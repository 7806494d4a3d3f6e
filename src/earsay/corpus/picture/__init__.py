"""From video to faces and mouths."""
