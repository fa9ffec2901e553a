"""The weather, from a cached Open-Meteo forecast."""
