print(-7)
