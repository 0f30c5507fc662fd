"""Small widgets that know nothing of libraries or searches."""
