"""DC Heroes, by Kal El's random generation system."""
