"""The admin panel, where GMs moderate campaigns and the owner manages the site."""
