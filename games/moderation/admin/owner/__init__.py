"""The pages under /admin/site/. `site.py` lets nobody but an owner reach them."""
