"""Reports: measures, figures and the page that holds them."""
