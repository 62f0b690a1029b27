/* A Vulkan driver that is lavapipe, but for one call that fails while the file named by FAULT_FILE exists.
 *
 * The file holds the call's name, the VkResult to give, and how long the fault lasts: "once", "device" (until a new
 * device is made) or "always". A fault that is over removes its file. */

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vk_icd.h>

/* The fault's result, or VK_SUCCESS if `call` is to go through. */
static VkResult fault(const char *call) {
  const char *path = getenv("FAULT_FILE");
  FILE *file = fopen(path, "r");
  if (!file) return VK_SUCCESS;
  char name[64], lasts[16];
  int result, fields = fscanf(file, "%63s %d %15s", name, &result, lasts);
  fclose(file);
  if (fields != 3) abort();
  int strikes = !strcmp(name, call);
  if (strikes ? !strcmp(lasts, "once") : !strcmp(lasts, "device") && !strcmp(call, "vkCreateDevice")) remove(path);
  return strikes ? result : VK_SUCCESS;
}

#define CALLS(X)                                                                                                       \
  X(vkCreateDevice, (VkPhysicalDevice a, const VkDeviceCreateInfo *b, const VkAllocationCallbacks *c, VkDevice *d),    \
    (a, b, c, d))                                                                                                      \
  X(vkCreateSwapchainKHR,                                                                                              \
    (VkDevice a, const VkSwapchainCreateInfoKHR *b, const VkAllocationCallbacks *c, VkSwapchainKHR *d), (a, b, c, d))  \
  X(vkAcquireNextImageKHR, (VkDevice a, VkSwapchainKHR b, uint64_t c, VkSemaphore d, VkFence e, uint32_t *f),          \
    (a, b, c, d, e, f))                                                                                                \
  X(vkQueueSubmit, (VkQueue a, uint32_t b, const VkSubmitInfo *c, VkFence d), (a, b, c, d))                            \
  X(vkQueuePresentKHR, (VkQueue a, const VkPresentInfoKHR *b), (a, b))                                                 \
  X(vkWaitSemaphores, (VkDevice a, const VkSemaphoreWaitInfo *b, uint64_t c), (a, b, c))

#define DEFINE(call, parameters, arguments)                                                                            \
  static PFN_##call real_##call;                                                                                       \
  static VkResult failing_##call parameters {                                                                          \
    VkResult result = fault(#call);                                                                                    \
    return result == VK_SUCCESS ? real_##call arguments : result;                                                      \
  }
CALLS(DEFINE)

static PFN_vkGetDeviceProcAddr real_device_address;
static PFN_vkVoidFunction device_address(VkDevice device, const char *name);

static PFN_vkVoidFunction wrap(const char *name, PFN_vkVoidFunction real) {
  if (!real) return NULL;
#define WRAP(call, parameters, arguments)                                                                              \
  if (!strcmp(name, #call)) return real_##call = (PFN_##call)real, (PFN_vkVoidFunction)failing_##call;
  CALLS(WRAP)
  if (strcmp(name, "vkGetDeviceProcAddr")) return real;
  real_device_address = (PFN_vkGetDeviceProcAddr)real;
  return (PFN_vkVoidFunction)device_address;
}

static PFN_vkVoidFunction device_address(VkDevice device, const char *name) {
  return wrap(name, real_device_address(device, name));
}

static void *lavapipe(const char *name) {
  void *library = dlopen("libvulkan_lvp.so", RTLD_NOW);
  if (!library) abort();
  return dlsym(library, name);
}

VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version) {
  return ((PFN_vk_icdNegotiateLoaderICDInterfaceVersion)lavapipe(__func__))(version);
}

PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char *name) {
  return wrap(name, ((PFN_vk_icdGetInstanceProcAddr)lavapipe(__func__))(instance, name));
}

PFN_vkVoidFunction vk_icdGetPhysicalDeviceProcAddr(VkInstance instance, const char *name) {
  return wrap(name, ((PFN_vk_icdGetPhysicalDeviceProcAddr)lavapipe(__func__))(instance, name));
}
