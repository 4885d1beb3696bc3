"""Actions on one scene: its life, its cast, its posts and its moves."""
