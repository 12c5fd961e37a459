"""The routes, their OpenAPI document, and replies."""
