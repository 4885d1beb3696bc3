"""Views for a scene's page and for the forms that are sent from it."""
