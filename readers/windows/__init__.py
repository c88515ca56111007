"""Readers for the commands of Windows: PowerShell and cmd."""
