"""What comes in from the web and goes out to it: pages, crawls, feeds and webhooks."""
