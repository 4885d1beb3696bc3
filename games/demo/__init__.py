"""The demo site's sample campaigns, which scripts play through the real actions."""
