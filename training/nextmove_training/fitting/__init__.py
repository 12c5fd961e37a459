"""What every recipe shares: clustering, export and bundling."""
