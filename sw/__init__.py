"""Firmware and host software. Both only move bytes."""
