_status:
  computation_id: c41d0e73-22a6-4469-b7c5-b3adb12ee998
  computation_status: done
